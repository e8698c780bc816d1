import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { EditorScreen } from './screen.js';

export default function Route({ query }: RouteProps) {
  function open() {
    return new EditorScreen(query.get('edit'), query.get('draft'));
  }
  return <Legacy open={open} />;
}
