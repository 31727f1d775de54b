// A dev server's own traffic is no part of an app's, in a recording or in a hunt.
//
// Dev servers keep clear of an app's routes by a reserved prefix. Frameworks also serve an app's own data under
// such prefixes (`/__data.json`, `/_next/data/…`), so the prefix is not enough: the same segment of the path must
// also name a tool, or a job that only a tool has.

const TOOL_OR_JOB =
  'cpu|vite|webpack|rspack|parcel|nextjs|hmr|dev(?:tools?|server)?|editor|inspect(?:or)?|overlay|stack-?frames?|source-?maps?'

const DEV_PATH = /* @__PURE__ */ new RegExp(
  [
    `/__(?:[^/]*[-_])?(?:${TOOL_OR_JOB})(?:[-_./]|$)`,
    '/@(?:(?:vite|fs|id)/|react-refresh$)',
    // Hot updates and reloads go by the same few names in every tool, with or without a prefix.
    '(?:/_[^/]*/|\\w[-_])hmr$|\\.hot-update\\.|/_dev[A-Z]\\w*Manifest\\.',
    '/(?:livereload|browser-sync|sockjs-node|ng-cli-ws)(?:[./]|$)|/lazy-compilation-using-',
  ].join('|'),
)

/** Vite uses the app's own address for these, and tells them apart by name. */
const DEV_PROTOCOL = /^(?:text\/x-)?vite-(?:hmr|ping)$/

/**
 * Whether this is for hot updates, an error overlay or developer tools, under any base path.
 * `protocol` is a socket's subprotocol, or a request's `Accept` header.
 */
export function isDevServerTraffic(url: string, protocol = ''): boolean {
  return DEV_PROTOCOL.test(protocol) || DEV_PATH.test(url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, ''))
}
