import { BarChart, LineChart } from 'echarts/charts'
import {
  DataZoomInsideComponent,
  GridComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from 'echarts/components'
import { use } from 'echarts/core'
import { CanvasRenderer } from 'echarts/renderers'
import LRU from 'zrender/lib/core/LRU.js'

// A chart of another kind calls `use` with its own module.
use([CanvasRenderer, BarChart, LineChart])
use([GridComponent, TooltipComponent, DataZoomInsideComponent, VisualMapContinuousComponent])

// ECharts' renderer caches the width of each label in a plain object, keyed by the label. A type named
// `__proto__` would make it write to `Object.prototype` and break the whole page, so the keys get a prefix.
const { get, put } = LRU.prototype
LRU.prototype.get = function (key) {
  return get.call(this, ` ${key}`)
}
LRU.prototype.put = function (key, value) {
  return put.call(this, ` ${key}`, value)
}
