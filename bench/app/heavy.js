// An app's own heavy work. Each function returns a number that both sides must agree on.
import { reactive } from 'vue'
import { Particle } from './particle.js'

class Counter {
  total = 0
  add(amount) {
    this.total = (this.total + amount) | 0
  }
}

export function calls() {
  const [counter, last] = [new Counter(), { amount: 0 }]
  for (let amount = 0; amount < 10_000_000; amount++) {
    counter.add(amount)
    last.amount = amount
  }
  return counter.total + last.amount
}

const image = new ImageData(1920, 1080)
const clamp = (value) => Math.max(0, Math.min(255, value))

export function pixels() {
  const { data } = image
  data.fill(90)
  for (let at = 0; at < data.length; at += 4) {
    const grey = clamp(0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2])
    data[at] = grey
    data[at + 1] = grey * 0.9
    data[at + 2] = grey * 0.7
  }
  return data[2]
}

export async function pixelsAsync() {
  const { data, width, height } = await Promise.resolve(image)
  data.fill(90)
  for (let y = 0; y < height; y++) {
    if (y % 200 === 0) await null
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * width + x)
      data[at] = clamp(255 - data[at])
      data[at + 1] = clamp(255 - data[at + 1])
      data[at + 2] = clamp(255 - data[at + 2])
    }
  }
  return data[2]
}

class Body {
  constructor(index) {
    this.x = ((index * 37) % 800) + 0.5
    this.y = ((index * 91) % 600) + 0.5
    this.vx = (index % 7) - 3.5
    this.vy = (index % 5) - 2.5
  }
  move() {
    this.x += this.vx
    this.y += this.vy
    if (this.x < 0 || this.x > 800) this.vx = -this.vx
    if (this.y < 0 || this.y > 600) this.vy = -this.vy
  }
  distanceTo(other) {
    const dx = other.x - this.x
    const dy = other.y - this.y
    return Math.sqrt(dx * dx + dy * dy)
  }
  touches(other) {
    return this.distanceTo(other) < 8
  }
  bounceOff(other) {
    const { vx, vy } = this
    this.vx = other.vx
    this.vy = other.vy
    other.vx = vx
    other.vy = vy
  }
}

function step(bodies) {
  for (const body of bodies) body.move()
  for (let one = 0; one < bodies.length; one++)
    for (let other = one + 1; other < bodies.length; other++)
      if (bodies[one].touches(bodies[other])) bodies[one].bounceOff(bodies[other])
}

export function game() {
  const bodies = Array.from({ length: 1000 }, (_, index) => new Body(index))
  for (let frame = 0; frame < 20; frame++) step(bodies)
  return bodies[0].x
}

export function particles() {
  const all = Array.from({ length: 1000 }, (_, index) => new Particle(index))
  for (let frame = 0; frame < 2000; frame++) for (const particle of all) particle.update()
  return all[0].position.x
}

const pointer = reactive({ x: 0, moves: 0 })
const rows = reactive(Array.from({ length: 1000 }, (_, id) => ({ id, score: 0 })))

export function writesToOneObject() {
  for (let x = 0; x < 50_000; x++) {
    pointer.x = x
    pointer.moves++
  }
  return pointer.x
}

export function writesToRows() {
  for (let round = 0; round < 100; round++) for (const row of rows) row.score = round
  return rows[0].score
}
