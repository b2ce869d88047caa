return { steps = 0, events = {} }
