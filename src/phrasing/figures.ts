import { word } from './voice'

/** `null`, `undefined` and NaN were not recorded, and read "unknown". */
type Figure = number | null | undefined

const isKnown = (value: Figure): value is number => typeof value === 'number' && Number.isFinite(value)
const unknown = (): string => word('common.unknown')

// Both languages write numbers alike, and making an Intl formatter is slow, so these are made once.
const upTo = [0, 1, 2].map((digits) => new Intl.NumberFormat('en', { maximumFractionDigits: digits }))
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
const digits = (value: number, most: 0 | 1 | 2): string => upTo[most].format(value)
const pad = (value: number, width = 2): string => String(value).padStart(width, '0')

/** 420 µs, 96.3 ms, 1,504 ms, 12.4 s, 3 min 20 s. Milliseconds go up to ten seconds, so columns compare. */
export function formatDuration(ms: Figure): string {
  if (!isKnown(ms)) return unknown()
  if (ms < 0) return `−${formatDuration(-ms)}`
  if (ms >= 0.0005 && ms < 0.9995) return `${digits(ms * 1000, 0)} µs`
  if (ms < 9999.5) return `${digits(ms, ms < 100 ? 1 : 0)} ms`
  if (ms < 59_950) return `${digits(ms / 1000, 1)} s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 3600) return twoUnits(seconds, 'min', 's')
  return twoUnits(Math.round(seconds / 60), 'h', 'min')
}

function twoUnits(sixtieths: number, large: string, small: string): string {
  const whole = `${digits(Math.floor(sixtieths / 60), 0)} ${large}`
  return sixtieths % 60 === 0 ? whole : `${whole} ${sixtieths % 60} ${small}`
}

export const formatCount = (count: Figure): string => (isKnown(count) ? digits(count, 0) : unknown())

/** 1.2M, for axes and tight places. */
export const formatCompact = (count: Figure): string => (isKnown(count) ? compact.format(count) : unknown())

/** 0.25, 12.3, 1,204: a rate or a ratio. */
export function formatNumber(value: Figure): string {
  if (!isKnown(value)) return unknown()
  const size = Math.abs(value)
  return digits(value, size < 1 ? 2 : size < 100 ? 1 : 0)
}

/** From a rate between 0 and 1. Never rounds "a few" to 0% or "nearly all" to 100%. */
export function formatPercent(rate: Figure): string {
  if (!isKnown(rate)) return unknown()
  if (rate > 0 && rate < 0.0005) return '<0.1%'
  if (rate < 1 && rate >= 0.9995) return '>99.9%'
  return `${digits(rate * 100, 1)}%`
}

export function formatBytes(bytes: Figure): string {
  if (!isKnown(bytes)) return unknown()
  const units = ['B', 'kB', 'MB', 'GB']
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, Math.abs(bytes) * 1.0005)) / 3))
  return `${digits(bytes / 1000 ** power, bytes / 1000 ** power < 100 ? 1 : 0)} ${units[power]}`
}

/** 14:03:07 in local time, or 14:03:07.412. */
export function formatTime(epochMs: Figure, precision: 's' | 'ms' = 's'): string {
  if (!isKnown(epochMs)) return unknown()
  const date = new Date(epochMs)
  const time = [date.getHours(), date.getMinutes(), date.getSeconds()].map((part) => pad(part)).join(':')
  return precision === 'ms' ? `${time}.${pad(date.getMilliseconds(), 3)}` : time
}

/** 2026-03-14 14:03:07 in local time. */
export function formatDateTime(epochMs: Figure): string {
  if (!isKnown(epochMs)) return unknown()
  const date = new Date(epochMs)
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())} ${formatTime(epochMs)}`
}
