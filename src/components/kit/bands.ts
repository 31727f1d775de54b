import type { CustomSeriesRenderItemAPI, EChartsOption } from 'echarts'
import { CustomChart } from 'echarts/charts'
import { use } from 'echarts/core'
import type { TimeRange } from '../../recording/scope'
import { timeAxis } from '../../ui/time-axis'

use([CustomChart])

const LABEL_PX = 128

/** Labelled rows against time. Each item of a series is `[start, end, row]`. */
export function bandAxes(range: TimeRange, labels: readonly string[], ruleColor?: string): EChartsOption {
  return {
    // The labels' width is fixed, so that a longer name arriving does not push the chart aside.
    grid: { top: 0, right: 28, bottom: 24, left: LABEL_PX, outerBoundsMode: 'none' },
    xAxis: timeAxis(range),
    yAxis: {
      type: 'category',
      inverse: true,
      data: labels.map((_, row) => row),
      axisLine: { show: false },
      splitLine: {
        show: ruleColor !== undefined,
        interval: 0,
        lineStyle: { color: ruleColor, opacity: 0.6 },
      },
      axisLabel: {
        interval: 0,
        hideOverlap: false,
        width: LABEL_PX - 10,
        overflow: 'truncate',
        formatter: (row) => labels[Number(row)],
      },
    },
  }
}

/** The rectangle from `start` to `end` on the item's row, less `gap` pixels on its right. */
export function bandRect(
  api: CustomSeriesRenderItemAPI,
  start: number,
  end: number,
  height: number,
  gap = 0,
): { x: number; y: number; width: number; height: number; r: number } {
  const [left, middle] = api.coord([start, api.value(2)])
  const [right] = api.coord([end, api.value(2)])
  const x = Math.max(left, LABEL_PX)
  return { x, y: middle - height / 2, width: right < x ? 0 : Math.max(1, right - x - gap), height, r: 2 }
}
