import type { ComponentProps } from 'preact';
import { useState } from 'preact/hooks';
import { ActionButton } from './requests.js';

/** Opens "How to play", which is fetched on first use. */
export function HelpButton(button: ComponentProps<'button'>) {
  const [chunk, setChunk] = useState<typeof import('./help.js') | null>(null);
  return (
    <>
      <ActionButton {...button} action={async () => setChunk(await import('./help.js'))} />
      {chunk && <chunk.Help onClose={() => setChunk(null)} />}
    </>
  );
}
