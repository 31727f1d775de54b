import type { SourceMapPayload } from 'node:module'
import { relative, resolve, sep } from 'node:path'
import type { Plugin, ResolvedConfig } from 'vite'
import { findUp, packageFile, versionIn } from '../server/package-files'
import type { StartRecordingOptions } from '../../page/start-recording'
import { withCallSites } from './call-sites'
import { DASHBOARD_PATH, dashboardMiddleware } from './dashboard-middleware'
import { pageScript, SOURCE_REGISTRY } from './page-script'

export interface FrontcpuPluginOptions extends Omit<StartRecordingOptions, 'workerUrl'> {
  /** Watch `front-cpu` if the app has it installed. True by default. */
  frontCpu?: boolean
}

const PAGE_SCRIPT = '/@frontcpu/record'
const SCRIPT_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/
const NOT_RUN_AS_CODE = /[?&](?:raw|url|worker|sharedworker|type=style)\b/

const withSlashes = (path: string): string => path.split(sep).join('/')

/** Records the app under the dev server, and serves the dashboard at `/__cpu/`. It takes no part in a build. */
export default function frontcpu({ frontCpu = true, ...options }: FrontcpuPluginOptions = {}): Plugin {
  const ownFiles = withSlashes(packageFile('dist'))
  let config: ResolvedConfig
  let frontCpuVersion: string | undefined
  let script = ''

  return {
    name: 'frontcpu-devtools',
    enforce: 'post',
    apply: (_, { command, isPreview, mode }) => command === 'serve' && !isPreview && mode !== 'test',

    config({ root = '.' }) {
      const manifest = frontCpu ? findUp(resolve(root), 'node_modules/front-cpu/package.json') : undefined
      frontCpuVersion = manifest && versionIn(manifest)
      // Vite cannot see the page script's imports in advance, and would reload the page on finding them.
      const ours = ['frontcpu-devtools', ...(manifest ? ['frontcpu-devtools/front-cpu'] : [])]
      const isInstalled = ownFiles.includes('/node_modules/')
      return { optimizeDeps: { include: [...(isInstalled ? ours : []), ...(manifest ? ['front-cpu'] : [])] } }
    },

    configResolved(resolved) {
      config = resolved
      config.server.fs.allow.push(ownFiles)
      script = pageScript(
        { ...options, workerUrl: `${config.base}${DASHBOARD_PATH}worker.js` },
        frontCpuVersion,
      )
    },

    configureServer(server) {
      server.middlewares.use(dashboardMiddleware(config))
      const { printUrls } = server
      server.printUrls = () => {
        printUrls.call(server)
        const app = server.resolvedUrls?.local[0] ?? server.resolvedUrls?.network[0]
        if (app) config.logger.info(`  ➜  FrontCPU: ${new URL(config.base + DASHBOARD_PATH, app).href}`)
      }
    },

    resolveId: {
      order: 'pre',
      handler(id) {
        if (id === SOURCE_REGISTRY) return `${ownFiles}/lib/page/source-registry.js`
        return id === PAGE_SCRIPT ? `\0${id}` : undefined
      },
    },

    load: (id) => (id === `\0${PAGE_SCRIPT}` ? script : undefined),

    transformIndexHtml: () => [
      {
        tag: 'script',
        attrs: { type: 'module', src: config.base + PAGE_SCRIPT.slice(1) },
        injectTo: 'head-prepend',
      },
    ],

    transform(code, id, transformOptions) {
      const file = id.replace(/\?.*/, '')
      const isAppFile =
        SCRIPT_FILE.test(file) && !/^\0|\/node_modules\//.test(file) && !file.startsWith(ownFiles)
      if (transformOptions?.ssr || !isAppFile || NOT_RUN_AS_CODE.test(id)) return undefined
      const map = this.getCombinedSourcemap() as unknown as SourceMapPayload | null
      const name = withSlashes(relative(config.root, file))
      return { code: withCallSites(code, name, map?.mappings ? map : undefined), map: null }
    },
  }
}
