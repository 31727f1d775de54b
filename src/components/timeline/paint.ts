import type { TimelineRow } from '../../analysis/timeline/timeline'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, nameOf } from '../../ui/format'
import type { Palette } from '../../ui/theme'
import { stagesOfBar } from '../../phrasing/bars'
import { ICONS, type IconName } from '../kit/icons'
import { type Geometry, ROW_PX } from './geometry'

const BAR_TOP = 3
const BAR_PX = 13
const PHASE_PX = 3
const ARROW_ROOM_PX = 14
/** Squeezed rows thinner than this get arrows only when pointed at or selected. */
const LEAST_ROW_FOR_ARROWS = 8

/** More navigations than this in view would stripe the plot, so they are then only ticks beneath it. */
const MOST_NAVIGATION_LINES = 8
const LEAST_BAND_PX = 4

export interface TimelineFrame {
  geometry: Geometry
  palette: Palette
  ticks: readonly { time: number }[]
  emphasised: readonly (string | undefined)[]
  playhead?: number
}

type Context = CanvasRenderingContext2D

export function paint(context: Context, scene: TimelineFrame): void {
  const { geometry, palette } = scene
  context.clearRect(0, 0, geometry.width, geometry.height)
  context.font = `${palette.token('text-xs')} ${palette.token('font')}`
  context.textBaseline = 'middle'
  context.fillStyle = palette.token('border')
  for (const { time } of scene.ticks) context.fillRect(Math.round(geometry.x(time)), 0, 1, geometry.height)
  paintLongFrames(context, scene)
  paintMarks(context, scene)
  paintPlayhead(context, scene, 0, geometry.height)
  const rows = geometry.visible
  const blockers = new Set(rows.flatMap((row) => row.blockers.map(({ id }) => id)))
  for (const row of rows) {
    if (geometry.page.fit) paintSqueezed(context, scene, row)
    else paintRow(context, scene, row, blockers.has(row.id))
  }
  paintArrows(context, scene, rows)
}

function fill(
  context: Context,
  geometry: Geometry,
  range: TimeRange,
  y: number,
  height: number,
  least = 0,
): void {
  const x = geometry.x(range.start)
  context.fillRect(x, y, Math.max(least, geometry.x(range.end) - x), height)
}

/** A band down the whole plot, since nothing else runs while the main thread is busy. */
function paintLongFrames(context: Context, { geometry, palette }: TimelineFrame): void {
  context.fillStyle = palette.token('spend-script')
  for (const frame of geometry.page.frames) {
    fill(context, geometry, frame, 0, 3, 2)
    if (geometry.x(frame.end) - geometry.x(frame.start) < LEAST_BAND_PX) continue
    context.globalAlpha = 0.14
    fill(context, geometry, frame, 0, geometry.height, 2)
    context.globalAlpha = 1
  }
}

/** The lines of reloads, gaps and navigations are painted before the rows, so that they strike no label through. */
function paintMarks(context: Context, { geometry, palette }: TimelineFrame): void {
  const { marks, navigations } = geometry.page
  const lines = [
    ...marks.map(({ kind, time }) => ({ time, color: kind === 'gap' ? 'warning' : 'text-muted' })),
    ...(navigations.length > MOST_NAVIGATION_LINES ? [] : navigations).map(({ start }) => ({
      time: start,
      color: 'accent',
    })),
  ]
  context.save()
  context.globalAlpha = 0.6
  context.setLineDash([3, 2])
  for (const { time, color } of lines) {
    context.strokeStyle = palette.token(color)
    context.stroke(new Path2D(`M${Math.round(geometry.x(time)) + 0.5} 0V${geometry.height}`))
  }
  context.restore()
}

/** It lies over bars and under text, so each row paints its own piece again. */
function paintPlayhead(
  context: Context,
  { geometry, palette, playhead }: TimelineFrame,
  y: number,
  height: number,
): void {
  if (playhead === undefined) return
  context.fillStyle = palette.token('text')
  context.fillRect(Math.round(geometry.x(playhead)), y, 1, height)
}

/** A bar shorter than a few pixels takes the colour of its longest stage. */
function paintStages(
  context: Context,
  { geometry, palette }: TimelineFrame,
  row: TimelineRow,
  y: number,
  height: number,
): void {
  const stages = stagesOfBar(row)
  const longest = stages.toSorted((a, b) => b.end - b.start - (a.end - a.start)).at(0)
  const plain = row.kind ? `kind-${row.kind}` : row.root ? 'border-strong' : 'text-muted'
  context.fillStyle = longest ? palette.stage(longest.stage) : palette.token(plain)
  // With no stage times and no kind it is a thin line, which no one takes for a stage.
  const inset = longest || row.kind ? 0 : height / 3
  fill(context, geometry, row, y + inset, height - 2 * inset, 2)
  for (const stage of stages) {
    context.fillStyle = palette.stage(stage.stage)
    if (stage !== longest) fill(context, geometry, stage, y, height)
  }
}

function paintSqueezed(context: Context, scene: TimelineFrame, row: TimelineRow): void {
  const { geometry, palette } = scene
  const height = Math.max(1.5, Math.min(BAR_PX, geometry.rowHeight * 0.75))
  const y = geometry.y(row.index + 0.5) - height / 2
  if (scene.emphasised.includes(row.id)) {
    context.fillStyle = palette.token('accent')
    context.globalAlpha = 0.2
    context.fillRect(0, y - 2, geometry.width, height + 4)
    context.globalAlpha = 1
  }
  paintStages(context, scene, row, y, height)
  // A sampled row is the longest of its run and has often failed, so marking it would overstate the failures.
  if (row.status === 'failed' && geometry.page.rows.length === geometry.page.total)
    paintIcon(context, 'close', palette.token('danger'), geometry.x(row.end) + 3, y + height / 2, 9)
}

function paintRow(context: Context, scene: TimelineFrame, row: TimelineRow, isBlocker: boolean): void {
  const { geometry, palette } = scene
  const y = Math.round(geometry.y(row.index)) + BAR_TOP
  const middle = y + BAR_PX / 2 + 0.5
  paintStages(context, scene, row, y, BAR_PX)
  context.fillStyle = palette.token('spend-provoked')
  for (const hold of row.held) fill(context, geometry, hold, y, BAR_PX)
  context.fillStyle = palette.token('text')
  for (const time of row.writes) context.fill(new Path2D(`M${geometry.x(time)} ${middle - 4.5}l4 4-4 4-4-4z`))
  for (const span of row.phases) {
    context.fillStyle = palette.phase(span.phase)
    fill(context, geometry, span, y + BAR_PX + 1, PHASE_PX)
  }

  paintPlayhead(context, scene, y, BAR_PX + 1 + PHASE_PX)
  for (const { stage, start, end } of stagesOfBar(row)) {
    const left = Math.max(0, geometry.x(start)) + 4
    const room = Math.min(geometry.width, geometry.x(end)) - left - 3
    if (room < 16) continue
    const text = [`${nameOf('stage', stage)} ${formatDuration(end - start)}`, nameOf('stage', stage)].find(
      (candidate) => context.measureText(candidate).width <= room,
    )
    context.fillStyle = palette.token(stage === 'EX' ? 'on-accent' : 'on-stage')
    if (text) context.fillText(text, left, middle)
  }

  const ended = row.status !== 'in-flight' && row.status !== 'interrupted'
  const words = [
    formatDuration(row.end - row.start),
    ...(row.status === 'committed' ? [] : [nameOf('status', row.status)]),
  ]
  const label = `${row.partial || !ended ? '≥ ' : ''}${words.join(' · ')}`
  const width = context.measureText(label).width + (row.rolledBackAt === null ? 0 : 15)
  const after = geometry.x(row.end) + (row.writes.length > 0 ? 3 : 0) + (isBlocker ? ARROW_ROOM_PX : 6)
  const x = after + width <= geometry.width ? after : geometry.x(row.start) - width - 6
  if (x < 0) return
  context.clearRect(x - 2, y, width + 4, BAR_PX)
  context.fillStyle = palette.token(row.status === 'failed' ? 'danger' : 'text-muted')
  context.fillText(label, x, middle)
  if (row.rolledBackAt !== null)
    paintIcon(context, 'undo', palette.token('danger'), x + width - 11, middle, 11)
}

function paintIcon(
  context: Context,
  name: IconName,
  color: string,
  x: number,
  middle: number,
  size: number,
): void {
  context.save()
  context.translate(x, middle - size / 2)
  context.scale(size / 16, size / 16)
  Object.assign(context, { strokeStyle: color, lineWidth: 2, lineCap: 'round', lineJoin: 'round' })
  context.stroke(new Path2D(ICONS[name]))
  context.restore()
}

/** From where a wait ended to the end of the blocker that it waited for. */
function paintArrows(
  context: Context,
  { geometry, palette, emphasised }: TimelineFrame,
  rows: readonly TimelineRow[],
): void {
  const byId = new Map(geometry.page.rows.map((row) => [row.id, row]))
  const chain = new Set(emphasised)
  for (const id of chain) for (const blocker of byId.get(id ?? '')?.blockers ?? []) chain.add(blocker.id)

  const middleOf = (index: number): number =>
    Math.max(-ROW_PX, geometry.y(index) + (geometry.page.fit ? geometry.rowHeight / 2 : BAR_TOP + BAR_PX / 2))
  for (const row of rows) {
    const stressed = chain.has(row.id)
    if (!stressed && geometry.rowHeight < LEAST_ROW_FOR_ARROWS) continue
    context.strokeStyle = context.fillStyle = palette.token(stressed ? 'text' : 'text-muted')
    context.lineWidth = stressed ? 1.5 : 1
    const waitEnd = row.bounds?.[2] ?? row.end
    for (const blocker of row.blockers) {
      if (blocker.index < 0) continue
      const [fromX, fromY] = [geometry.x(waitEnd), middleOf(row.index)]
      const [toX, toY] = [geometry.x(Math.min(blocker.end, waitEnd)), middleOf(blocker.index)]
      context.beginPath()
      context.moveTo(fromX, fromY)
      context.bezierCurveTo(fromX, (fromY + toY) / 2, toX + 20, toY + 2, toX + 4, toY)
      context.stroke()
      context.fill(new Path2D(`M${toX} ${toY}l6 -3v6z`))
      context.fill(new Path2D(`M${fromX - 2} ${fromY}a2 2 0 104 0a2 2 0 10-4 0`))
    }
  }
}
