import type { Palette } from '../../ui/theme'
import type { ChartPoint } from './types'

export function chartTheme({ token }: Palette): object {
  const label = { color: token('text-muted'), fontSize: 11, fontFamily: token('font') }
  const axis = (grid: boolean): object => ({
    axisLine: { show: !grid, lineStyle: { color: token('border-strong') } },
    axisTick: { show: false },
    axisLabel: { ...label, hideOverlap: true },
    nameTextStyle: label,
    splitLine: { show: grid, lineStyle: { color: token('border') } },
  })
  return {
    color: [token('accent')],
    backgroundColor: 'transparent',
    textStyle: { fontFamily: token('font'), color: token('text') },
    categoryAxis: axis(false),
    timeAxis: axis(false),
    valueAxis: axis(true),
    logAxis: axis(true),
    legend: { textStyle: label },
    visualMap: { textStyle: label },
    tooltip: {
      backgroundColor: token('surface'),
      borderColor: token('border'),
      padding: [6, 10],
      textStyle: { color: token('text'), fontSize: 12 },
      extraCssText: 'box-shadow: var(--shadow); border-radius: var(--radius-lg); border-color: var(--border)',
    },
  }
}

function element(className: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement('div')
  node.className = className
  node.append(...children)
  return node
}

/**
 * The tooltip is built from text nodes, since ECharts would parse a string as HTML and these names are the watched
 * app's.
 */
export function tooltipElement(point: ChartPoint | null): HTMLElement | string {
  if (!point) return ''
  const { title, rows } = point
  const lines = rows.map(({ label, value, color }) => {
    const swatch = element('swatch')
    swatch.style.background = color ?? ''
    return element(
      'inline chart-tip-row',
      ...(color ? [swatch] : []),
      element('muted', label),
      element('num', value),
    )
  })
  return element('chart-tip', element('chart-tip-title', title), ...lines)
}
