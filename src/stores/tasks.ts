import { defineStore } from 'pinia'
import { shallowReactive } from 'vue'
import type { JobOptions } from '../logging/client/types'
import { messageOf } from '../model/errors'

/** A message's key and its values, so that it is shown in whichever language is current. */
export type Phrase = [key: string, values?: Record<string, string>]

export interface Task {
  label: Phrase
  progress: number | undefined
  cancel: () => void
}

export interface TaskReport {
  tone: 'info' | 'warning' | 'danger'
  text: Phrase
  details?: string[]
  action?: { label: Phrase; run: () => void }
}

export const useTasksStore = defineStore('tasks', () => {
  const running = shallowReactive(new Set<Task>())
  /** A later report takes the place of an earlier one with its key. */
  const reports = shallowReactive(new Map<string, TaskReport>())

  /** Shows `shell.task.<kind>` while `work` runs. A failure is reported and thrown on; cancelling is only thrown. */
  async function track<Result>(
    kind: 'open' | 'import' | 'export' | 'generate',
    name: string,
    work: (options: Required<JobOptions>) => Promise<Result>,
    reportKey: string = kind,
  ): Promise<Result> {
    const controller = new AbortController()
    const task = shallowReactive<Task>({
      label: [`shell.task.${kind}`, { name }],
      progress: undefined,
      cancel: () => controller.abort(),
    })
    running.add(task)
    try {
      return await work({ signal: controller.signal, onProgress: (fraction) => (task.progress = fraction) })
    } catch (error) {
      const text: Phrase = [`shell.failed.${kind}`, { name, cause: messageOf(error) }]
      if (!controller.signal.aborted) reports.set(reportKey, { tone: 'danger', text })
      throw error
    } finally {
      running.delete(task)
    }
  }

  return { running, reports, track }
})

/** For the end of a chain whose failure `track` has already shown. */
export function alreadyReported(): undefined {
  return undefined
}
