import { useEffect, useState } from 'react'
import { api } from '../api.js'

function Stock() {
  const [stock, setStock] = useState()
  const [loads, setLoads] = useState(0)
  const shop = 'north'

  useEffect(() => {
    let isCurrent = true
    api(`/stock?${new URLSearchParams({ shop })}`).then((loaded) => {
      if (!isCurrent) return
      setStock(loaded)
      setLoads((count) => count + 1)
    })
    return () => void (isCurrent = false)
  }, [shop])

  return <p>{stock && `${stock.count} teapots, loaded ${loads > 25 ? 'over and over' : `${loads}×`}`}</p>
}

export default function Shop() {
  const [isShown, setIsShown] = useState(false)
  return (
    <>
      <button onClick={() => setIsShown(!isShown)}>{isShown ? 'Hide' : 'Show'} stock</button>
      {isShown && <Stock />}
    </>
  )
}
