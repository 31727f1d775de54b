// The same pages with no FrontCPU plugin, which a hunt does not need.
import config from './vite.config.js'

export default {
  ...config,
  plugins: config.plugins.flat().filter(({ name }) => !name.startsWith('frontcpu')),
}
