<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import AppBadge from '../kit/AppBadge.vue'
import AppIcon from '../kit/AppIcon.vue'

/** A change that is beyond noise. Its slot, or else the verdict, is the text beside the arrow. */
defineProps<{ better: boolean }>()
const { t } = useI18n()
</script>

<template>
  <AppBadge class="num" :tone="better ? 'success' : 'danger'">
    <AppIcon :name="better ? 'arrow-down' : 'arrow-up'" :size="11" />
    <span :class="{ 'visually-hidden': $slots.default }">{{
      t(`compare.mark.${better ? 'better' : 'worse'}`)
    }}</span>
    <slot />
  </AppBadge>
</template>
