import { onlineManager, useMutation } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Postcard() {
  const send = useMutation({
    mutationKey: ['postcard'],
    mutationFn: (text) => api('/postcards', { method: 'POST', body: { text } }),
  })

  return (
    <>
      <button onClick={() => onlineManager.setOnline(false)}>Go offline</button>
      <button disabled={send.isPending} onClick={() => send.mutate('Greetings')}>
        Send a postcard
      </button>
      <button onClick={() => onlineManager.setOnline(true)}>Go online</button>
      <p>{send.isPaused ? 'Waiting for the network' : send.isSuccess && 'Delivered'}</p>
    </>
  )
}
