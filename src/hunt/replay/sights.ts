import { createHash } from 'node:crypto'
import type { Page } from '@playwright/test'
import { describeDocument } from '../page/look'
import { inFrames } from './idling'

/**
 * What has been read from the pages of one hunt. Most replays pass through the very pages that the patient one
 * did, and recognising a page costs a fraction of what a snapshot or a selector does.
 */
export class Sights<Value> {
  private readonly known = new Map<string, Promise<Value | undefined>>()

  /** `read` must depend only on the page and the question. */
  async of(page: Page, question: string, read: () => Promise<Value>): Promise<Value> {
    const key = await keyOf(page, question)
    if (!key) return read()
    const known = this.known.has(key) && (await this.known.get(key))
    if (known) return known
    const reading = read()
    // The page may have moved on by itself, or have been scrolled by the reading.
    const checked = reading.then(async (value) => (key === (await keyOf(page, question)) ? value : undefined))
    this.known.set(
      key,
      checked.catch(() => undefined),
    )
    await this.known.get(key)
    return reading
  }
}

async function keyOf(page: Page, question: string): Promise<string | undefined> {
  const documents = await inFrames(page, (frame) => frame.evaluate(describeDocument))
  if (documents.length === 0 || documents.includes(undefined)) return undefined
  return question + createHash('sha1').update(documents.join()).digest('base64')
}
