// The frame of the screens that are read like a document.

import type { ComponentChildren } from 'preact';
import { Screen } from './screen.js';
import './page.css';

interface PageProps {
  id: string;
  title: string;
  /** Each is an address and a label. The one at `?ID` is the current one. */
  tabs?: readonly (readonly string[])[];
  children?: ComponentChildren;
}

/** A screen that scrolls, under a way back to the front page. */
export function Page({ id, title, tabs = [], children }: PageProps) {
  return (
    <Screen id={id} title={title} class="page article">
      <nav class="wrap" aria-label="Pages">
        <a href="./">‹ Back</a>
        {tabs.map(([href, label]) => (
          <a key={href} href={href} aria-current={href === `?${id}` ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <div class="content">{children}</div>
    </Screen>
  );
}

/** A titled part of a screen. */
export const Panel = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="panel">
    <h2 class="caption">{title}</h2>
    {children}
  </div>
);
