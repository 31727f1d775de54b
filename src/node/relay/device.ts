import type { IncomingMessage } from 'node:http'

export interface Device {
  /** Its address, or `THIS_MACHINE`. Limits go by this, since a page can claim anything else. */
  key: string
  /** For people: `Safari on iPhone, 192.168.1.23`. */
  label: string
}

export const THIS_MACHINE = 'this machine'

// The order matters, since each browser's user agent also names the browsers after it.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ }
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  macOS: /Mac/,
  Linux: /Linux/,
}

const firstIn = (names: Record<string, RegExp>, text: string): string | undefined =>
  Object.keys(names).find((name) => names[name].test(text))
const plain = (address = ''): string => address.trim().replace(/^::ffff:/, '')
const isLoopback = (address: string): boolean => address === '::1' || address.startsWith('127.')

export function deviceOf({ socket, headers }: IncomingMessage): Device {
  const isHere = (address: string): boolean => isLoopback(address) || address === plain(socket.localAddress)
  const peer = plain(socket.remoteAddress)
  // A tunnel or a proxy on this machine adds its own client last.
  const forwarded = isHere(peer)
    ? String(headers['x-forwarded-for'] ?? '')
        .split(',')
        .at(-1)
    : undefined
  const address = (plain(forwarded) || peer).replace(/[^\w.:]/g, '').slice(0, 45)
  const key = isHere(address) || address === '' ? THIS_MACHINE : address
  const agent = headers['user-agent'] ?? ''
  const browser = [firstIn(BROWSERS, agent) ?? 'A browser', firstIn(SYSTEMS, agent)]
    .filter(Boolean)
    .join(' on ')
  return { key, label: `${browser}, ${key === THIS_MACHINE ? 'localhost' : key}` }
}
