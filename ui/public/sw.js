// Shows what the host pushes, and opens the inbox on a tap. It handles no fetches, so the page is never stale.
/* global self */

self.addEventListener("install", () => self.skipWaiting());

// Browsers end a subscription whose pushes show nothing, so each one is shown, also while the page is open.
self.addEventListener("push", (event) => {
  const { title, body, tag } = event.data.json();
  event.waitUntil(
    self.registration.showNotification(title, { body, tag, renotify: true, icon: "/icon-192.png" }),
  );
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openInbox());
});

async function openInbox() {
  const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!page) return self.clients.openWindow("/#inbox");
  page.postMessage("inbox");
  return page.focus();
}
