import { useInfiniteQuery } from '@tanstack/react-query'
import { api } from '../api.js'

export default function Feed() {
  const { data, fetchNextPage, isFetching } = useInfiniteQuery({
    queryKey: ['feed'],
    queryFn: ({ pageParam }) => api(`/feed?page=${pageParam}`),
    initialPageParam: 1,
    getNextPageParam: (last) => last.next,
  })
  const posts = data?.pages.flatMap((page) => page.posts) ?? []

  function onScroll({ currentTarget: list }) {
    const isNearEnd = list.scrollTop + list.clientHeight > list.scrollHeight - 60
    if (isNearEnd && !isFetching) fetchNextPage({ cancelRefetch: false })
  }

  return (
    <>
      <ul className="scrolls" tabIndex={0} aria-label="Feed" onScroll={onScroll}>
        {posts.map(({ id, title }) => (
          <li key={id}>{title}</li>
        ))}
      </ul>
      <p>{posts.length} posts</p>
    </>
  )
}
