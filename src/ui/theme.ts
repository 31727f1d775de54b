import { createGlobalState, usePreferredDark, useStorage } from '@vueuse/core'
import { computed, watchEffect, type ComputedRef } from 'vue'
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

const token = (family: string, known: readonly string[], name: string): string =>
  known.includes(name) ? `--${family}-${name}` : '--reason-other'
const stageToken = (stage: string): string => token('stage', Object.keys(PipelineStage), stage)
const phaseToken = (phase: string): string => token('phase', NETWORK_PHASES, phase)
const reasonToken = (reason: string): string => token('reason', REASON_CLASSES, reason)
const statusToken = (status: string): string =>
  `--status-${['committed', 'failed', 'cancelled'].includes(status) ? status : 'running'}`

export const stageColor = (stage: string): string => `var(${stageToken(stage)})`
export const phaseColor = (phase: string): string => `var(${phaseToken(phase)})`
export const reasonColor = (reason: string): string => `var(${reasonToken(reason)})`
export const statusColor = (status: string): string => `var(${statusToken(status)})`

export const kindColor = (kind: string | null): string => `var(--kind-${kind ?? 'action'})`
export const spendColor = (spend: string): string => `var(--spend-${spend})`

/** The design tokens as literal values, for canvas and ECharts, which cannot read `var()`. */
export interface Palette {
  token(name: string): string
  stage(stage: string): string
  phase(phase: string): string
  reason(reason: string): string
  status(status: string): string
}

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement)
  const values = new Map<string, string>()
  function read(property: string): string {
    const value = values.get(property) ?? style.getPropertyValue(property).trim()
    values.set(property, value)
    return value
  }
  return {
    token: (name) => read(`--${name}`),
    stage: (stage) => read(stageToken(stage)),
    phase: (phase) => read(phaseToken(phase)),
    reason: (reason) => read(reasonToken(reason)),
    status: (status) => read(statusToken(status)),
  }
}

/** A new palette on every change of theme, so whatever reads it is drawn again. */
export function usePalette(): ComputedRef<Palette> {
  const { dark } = useTheme()
  return computed(() => ({ ...readPalette(), dark: dark.value }))
}
