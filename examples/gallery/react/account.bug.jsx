import { useEffect, useState } from 'react'
import { api } from '../api.js'

function useMe() {
  const [me, setMe] = useState()
  useEffect(() => {
    api('/me').then(setMe)
  }, [])
  return me
}

function Greeting() {
  const me = useMe()
  return <p>{me && `Hello, ${me.name}`}</p>
}

function Plan() {
  const me = useMe()
  return <p>{me && `You are on the ${me.plan} plan`}</p>
}

function Account() {
  return (
    <>
      <Greeting />
      <Plan />
    </>
  )
}

export default function Menu() {
  const [isOpen, setIsOpen] = useState(false)
  return isOpen ? <Account /> : <button onClick={() => setIsOpen(true)}>My account</button>
}
