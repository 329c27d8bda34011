pages: list = []
calls: list = []
