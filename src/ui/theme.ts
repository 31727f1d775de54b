import { createGlobalState, usePreferredDark, useStorage } from '@vueuse/core'
import { computed, watchEffect, type ComputedRef } from 'vue'
import { entryOf } from '../model/collections'
import { PipelineStage, REASON_CLASSES } from '../model/events'
import { NETWORK_PHASES } from '../model/trace-event'

/** Follows the system until the user picks the other theme; picking the system's own follows it again. */
export const useTheme = createGlobalState(() => {
  const systemDark = usePreferredDark()
  const choice = useStorage<string>('frontcpu:theme', 'system', undefined, { writeDefaults: false })
  const dark = computed(() => choice.value === 'dark' || (choice.value !== 'light' && systemDark.value))
  watchEffect(() => (document.documentElement.dataset.theme = dark.value ? 'dark' : 'light'), {
    flush: 'sync',
  })
  function toggle(): void {
    if (dark.value !== systemDark.value) choice.value = 'system'
    else choice.value = dark.value ? 'light' : 'dark'
  }
  return { dark, toggle }
})

const colorIn =
  (family: string, known: readonly string[], other = 'reason-other') =>
  (name: string): string =>
    `var(--${known.includes(name) ? `${family}-${name}` : other})`

export const stageColor = colorIn('stage', Object.keys(PipelineStage))
export const phaseColor = colorIn('phase', NETWORK_PHASES)
export const reasonColor = colorIn('reason', REASON_CLASSES)
export const statusColor = colorIn('status', ['committed', 'failed', 'cancelled'], 'status-running')
export const kindColor = (kind: string | null): string => `var(--kind-${kind ?? 'action'})`
export const spendColor = (spend: string): string => `var(--spend-${spend})`

/** The design tokens as literal values, for canvas and ECharts, which cannot read `var()`. */
export interface Palette {
  token(name: string): string
  stage(stage: string): string
  phase(phase: string): string
  reason(reason: string): string
}

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement)
  const values = new Map<string, string>()
  const read = (color: string): string =>
    entryOf(values, color, () => style.getPropertyValue(color.slice('var('.length, -1)).trim())
  return {
    token: (name) => read(`var(--${name})`),
    stage: (stage) => read(stageColor(stage)),
    phase: (phase) => read(phaseColor(phase)),
    reason: (reason) => read(reasonColor(reason)),
  }
}

/** A new palette on every change of theme, so whatever reads it is drawn again. */
export function usePalette(): ComputedRef<Palette> {
  const { dark } = useTheme()
  return computed(() => ({ ...readPalette(), dark: dark.value }))
}
