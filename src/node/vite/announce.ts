import type { ViteDevServer } from 'vite'

/** Prints the dashboard's address beside the app's. `path` starts with Vite's base. */
export function announce(server: ViteDevServer, path: string): void {
  const print = (app: string): void => server.config.logger.info(`  ➜  FrontCPU: ${new URL(path, app).href}`)
  const { printUrls } = server
  server.printUrls = () => {
    printUrls.call(server)
    const { local = [], network = [] } = server.resolvedUrls ?? {}
    for (const app of [...local.slice(0, 1), ...network.slice(0, 1)]) print(app)
  }
  if (!server.config.server.middlewareMode) return

  // A framework's own server prints no URL of Vite's, and only a request tells its address.
  let hasPrinted = false
  server.middlewares.use(({ headers: { host = '', referer }, socket }, _, next) => {
    const app = referer ?? `${'encrypted' in socket ? 'https' : 'http'}://${host}`
    // The address holds a token, so it must not lead to a host that some visitor named.
    if (
      !hasPrinted &&
      URL.canParse(app) &&
      /^(?:localhost|127\.0\.0\.1|\[::1])$/.test(new URL(app).hostname)
    ) {
      hasPrinted = true
      // Frameworks such as Nuxt mute Vite's logger.
      console.info(`  ➜  FrontCPU: ${new URL(path, app).href}`)
    }
    next()
  })
}
