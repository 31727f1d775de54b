// Learns a test's steps from its calls to Playwright, so that a replay can make the very same calls.
import type { Locator, Page } from '@playwright/test'
import type { Step } from '../journey'
import { aroundTestCall } from './test-calls'

export type StepCall = Omit<Step, 'pause'>
/** `proceed` makes the call. */
export type StepObserver = (call: StepCall, proceed: () => Promise<unknown>) => Promise<unknown>

/** The actions on an element, each with the number of arguments that come before its options. */
export const ACTIONS: Record<string, number> = {
  ...{ click: 0, dblclick: 0, tap: 0, hover: 0, focus: 0, check: 0, uncheck: 0 },
  ...{ fill: 1, type: 1, press: 1, selectOption: 1, setInputFiles: 1, dragAndDrop: 1, dispatchEvent: 2 },
}
/** A locator does these by itself, and every other action through its frame. */
const LOCATOR_ACTIONS = ['scrollIntoViewIfNeeded', 'blur', 'selectText', 'evaluate'] as const
const METHODS = {
  page: ['goto', 'reload', 'goBack', 'goForward', 'setViewportSize', 'evaluate'],
  keyboard: ['press', 'type', 'insertText', 'down', 'up'],
  mouse: ['click', 'dblclick', 'move', 'down', 'up', 'wheel'],
}

const observers = new WeakMap<Page, StepObserver>()
const observedPrototypes = new WeakSet<object>()

/** Playwright's objects, whose methods are picked by name. */
type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>
const byName = (target: object): Methods => target as Methods

export function observeSteps(page: Page, observe: StepObserver): void {
  observers.set(page, observe)
  for (const on of ['page', 'keyboard', 'mouse'] as const)
    for (const method of METHODS[on])
      aroundTestCall(byName(on === 'page' ? page : page[on]), method, ({ args, proceed }) =>
        observe({ on, method, args }, proceed),
      )

  for (const [method, count] of Object.entries(ACTIONS))
    aroundTestCall(byName(page.mainFrame()), method, ({ args: [given, ...rest], proceed }) => {
      const { strict, trial, timeout, signal, noWaitAfter, ...options } = Object(rest[count])
      const args = Array.from({ length: count }, (_, index) => rest[index])
      if (Object.keys(options).length > 0) args.push(options)
      const selector = strict ? String(given) : `${given} >> nth=0`
      return trial ? proceed() : observe({ on: 'locator', method, selector, args }, proceed)
    })

  const prototype: Locator = Object.getPrototypeOf(page.locator('html'))
  if (observedPrototypes.has(prototype)) return
  observedPrototypes.add(prototype)
  for (const method of LOCATOR_ACTIONS)
    aroundTestCall(prototype, method, ({ self, args, proceed }) => {
      // Playwright has no public way to read a locator's selector.
      const selector = String(Reflect.get(self, '_selector'))
      const call: StepCall = {
        on: 'locator',
        method,
        selector,
        args: method === 'evaluate' ? args.slice(0, 2) : [],
      }
      return observers.get(self.page())?.(call, proceed) ?? proceed()
    })
}
