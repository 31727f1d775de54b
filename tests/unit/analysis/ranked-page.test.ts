import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rankedPage } from '../../../src/analysis/shared/ranked-page'
import { distributionOf } from '../../../src/model/statistics'

const lists = fc.oneof(
  fc.array(fc.nat(5), { minLength: 1, maxLength: 600, size: 'max' }),
  fc.array(fc.nat(), { minLength: 1, maxLength: 600, size: 'max' }),
)

test('a page is that slice of the fully sorted list', () => {
  const property = fc.property(lists, fc.nat(650), fc.nat(200), (keys, offset, limit) => {
    const places = keys.map((_, place) => place)
    const ranked = [...places].sort((a, b) => keys[b] - keys[a] || b - a)
    expect(rankedPage(places, { offset, limit }, (place) => keys[place], Number)).toEqual({
      total: keys.length,
      rows: ranked.slice(offset, offset + limit),
    })
  })
  fc.assert(property, { seed: 1 })
})

test('percentiles found without sorting are those of the sorted values', () => {
  const property = fc.property(lists, (values) => {
    const ascending = [...values].sort((a, b) => a - b)
    const [p50, p95, p99, max] = [50, 95, 99, 100].map(
      (rank) => ascending[Math.ceil((values.length * rank) / 100) - 1],
    )
    expect(distributionOf(values)).toMatchObject({ p50, p95, p99, max })
  })
  fc.assert(property, { seed: 1 })
})
