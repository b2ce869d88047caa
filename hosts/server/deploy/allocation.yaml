# Asks for a match with a free seat, or else for a new one. It is a request, so use `kubectl create`, not `apply`.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: arena
      gameServerState: Allocated
      counters:
        players:
          minAvailable: 1
    - matchLabels:
        agones.dev/fleet: arena
      gameServerState: Ready
