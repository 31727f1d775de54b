import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { SourceMapPayload } from 'node:module'
import { resolve } from 'node:path'
import {
  type HtmlTagDescriptor,
  normalizePath,
  type Plugin,
  type PluginOption,
  type ResolvedConfig,
  version,
} from 'vite'
import { checkedProvokeSettings } from '../../capture/provoke/settings'
import { checkLoggerOptions } from '../../logging/client/options'
import { checkedOtlp } from '../../logging/forwarding/settings'
import { checkRoutes } from '../../model/request-type'
import type { StartRecordingOptions } from '../../page/start-recording'
import { devRelay, type DevRelayOptions } from '../relay/dev-relay'
import { digestOf } from '../relay/project'
import { packageFile } from '../server/package-files'
import { requestGuard } from '../server/request-guard'
import { announce } from './announce'
import { DASHBOARD_PATH, dashboardMiddleware, PAGE_SCRIPT_PATH } from './dashboard-middleware'
import { installedVersion, libraryVersions } from './libraries'
import { ModuleTransform } from './module-transform'
import { devServerScript, frontCpuScript, pageScript, toSource, WORKER_RUNTIME } from './page-script'

export interface FrontcpuPluginOptions
  extends Omit<StartRecordingOptions, 'workerUrl' | 'relay'>, DevRelayOptions {
  /** Transform the app's code, to see which click or timer caused each request and write. True by default. */
  causes?: boolean
  /** Watch `front-cpu` if the app has it installed. True by default. */
  frontCpu?: boolean
}

/** All that a page needs, for a server that writes its own HTML. */
const RECORD = '/@frontcpu/record'
/** The recorder, which a page of Vite's gets as a classic script instead. */
const START = '/@frontcpu/start'
/** What needs the app's own packages or Vite's client. */
const JOIN = '/@frontcpu/join'

const OLDEST_VITE = 5

/** A mistake is told in the terminal as the server starts, and not later in some page's console. */
function checkOptions(options: StartRecordingOptions): void {
  toSource(options, 'options')
  checkLoggerOptions(options)
  if (options.otlp) checkedOtlp(options.otlp, 'http://localhost')
  if (options.routes !== undefined) checkRoutes(options.routes)
  if (options.provoke) checkedProvokeSettings(options.provoke)
}

/** Vitest runs a dev server too, in whichever mode it is given. */
function hasVitest(plugins: PluginOption): boolean {
  if (Array.isArray(plugins)) return plugins.some(hasVitest)
  return Boolean(plugins && 'name' in plugins && /^vitest(?::|$)/.test(plugins.name))
}

/** Records the app under the dev server, and serves the dashboard at `/__cpu/`. It takes no part in a build. */
export default function frontcpu({
  frontCpu = true,
  causes = true,
  relay,
  dock,
  ...options
}: FrontcpuPluginOptions = {}): Plugin[] {
  if (parseInt(version) < OLDEST_VITE) {
    console.warn(
      `[frontcpu] The app is not watched: that needs Vite ${OLDEST_VITE} or later, and this is Vite ${version}.`,
    )
    return []
  }
  const keeping = devRelay({ relay, dock })
  const ownFiles = normalizePath(packageFile('dist'))
  const modules = new Map([[RECORD, `import '${START}'\nimport '${JOIN}'`]])
  let config: ResolvedConfig
  let transform: ModuleTransform
  let frontCpuVersion: string | undefined
  let servesHtml = false

  // Nuxt gives its plugins to a second Vite, for the server's code.
  const apply: Plugin['apply'] = ({ build, plugins }, { command, isPreview, mode }) =>
    command === 'serve' && !isPreview && mode !== 'test' && !build?.ssr && !hasVitest(plugins)

  const pagesAsWritten: Plugin = {
    name: 'frontcpu-devtools:pages',
    enforce: 'pre',
    apply,
    transformIndexHtml: { order: 'pre', handler: (html, { filename }) => transform.notePage(html, filename) },
  }

  const watcher: Plugin = {
    name: 'frontcpu-devtools',
    enforce: 'post',
    apply,

    config({ root = '.' }) {
      checkOptions(options)
      frontCpuVersion = frontCpu ? installedVersion(resolve(root), 'front-cpu') : undefined
      // Vite cannot see our scripts' imports in advance, and would reload the page on finding them.
      const ours = ownFiles.includes('/node_modules/') ? ['frontcpu-devtools/front-cpu'] : []
      // Browsers keep pre-bundled libraries for as long as these options stay the same, and we change those files.
      const edition = createHash('sha256')
        .update(readFileSync(new URL(import.meta.url)))
        .digest('hex')
        .slice(0, 8)
      const exclude = [`frontcpu-devtools-${edition}-${causes ? 'causes' : 'plain'}`]
      return { optimizeDeps: { include: frontCpuVersion ? [...ours, 'front-cpu'] : [], exclude } }
    },

    configResolved(resolved) {
      config = resolved
      config.server.fs.allow.push(ownFiles)
      transform = new ModuleTransform(config, causes, ownFiles)
    },

    configureServer(server) {
      const { base, root } = config
      const home = base + DASHBOARD_PATH
      server.middlewares.use(requestGuard(home, config.server))
      const { page, fragment } = keeping.attach(server, home)
      const recording = { ...options, relay: page.relay, workerUrl: `${home}worker.js` }
      const project = digestOf(root).slice(0, 16)
      const script = pageScript({ recording, project, causes, base, versions: libraryVersions(root) })
      modules.set(START, script)
      modules.set(JOIN, (frontCpuVersion ? frontCpuScript(frontCpuVersion) : '') + devServerScript(page))
      announce(server, home + fragment)
      server.middlewares.use(
        dashboardMiddleware(config, { script, project, sources: transform.sources, relay: page.relay?.url }),
      )
    },

    resolveId: { order: 'pre', handler: (id) => (modules.has(id) ? `\0${id}` : undefined) },

    load(id) {
      const code = id.startsWith('\0') ? modules.get(id.slice(1)) : undefined
      // Without a map of its own, Vite would append one that is larger than the code.
      return code === undefined ? undefined : { code, map: { mappings: '' } }
    },

    transformIndexHtml(html, { filename }) {
      servesHtml = true
      const script = (attrs: HtmlTagDescriptor['attrs']): HtmlTagDescriptor => ({
        tag: 'script',
        attrs,
        injectTo: 'head-prepend',
      })
      const tags = [
        script({ src: config.base + PAGE_SCRIPT_PATH }),
        script({ type: 'module', src: config.base + JOIN.slice(1) }),
      ]
      return { html: transform.page(html, filename), tags }
    },

    transform: {
      // A stack tells the lines of the code as it is served, so without sites no later plugin may add any.
      order: causes ? undefined : 'post',
      handler(code, id, transformOptions) {
        if (transformOptions?.ssr) return undefined
        // Vite has each worker load this module first.
        if (causes && id.endsWith('/vite/dist/client/env.mjs'))
          return { code: code + WORKER_RUNTIME, map: null }
        // Nuxt and the like write their own HTML, but all load Vite's client first.
        if (!servesHtml && id.endsWith('/vite/dist/client/client.mjs'))
          return {
            code: `${modules.get(START)};import(/* @vite-ignore */ ${JSON.stringify(config.base)} + ${JSON.stringify(JOIN.slice(1))});${code}`,
            map: { mappings: '' },
          }
        return transform.module(code, id, () => {
          const map = this.getCombinedSourcemap() as unknown as SourceMapPayload | null
          return map?.mappings ? map : undefined
        })
      },
    },
  }

  return [pagesAsWritten, watcher]
}
