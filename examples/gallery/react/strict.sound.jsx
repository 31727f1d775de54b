import { useEffect, useState } from 'react'
import { api } from '../api.js'

export default function Welcome() {
  const [me, setMe] = useState()

  useEffect(() => {
    api('/me').then(setMe)
  }, [])

  return <p>{me ? `Welcome back, ${me.name}` : 'Loading…'}</p>
}
