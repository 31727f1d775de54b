/** Every panel, the overview last. The navigation lists only those that have something to say. */
export const PANEL_ROUTES = [
  ...['findings', 'stories', 'state', 'timeline', 'network', 'performance', 'conflicts', 'rollbacks'],
  ...['query', 'what-if', 'compare', 'recordings', ''],
].map((path) => `#/${path}`)
