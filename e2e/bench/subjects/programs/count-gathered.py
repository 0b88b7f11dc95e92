import asyncio
first = await call_tool("list_sales", {"page": 1})
pages = -(-first["total"] // len(first["items"]))
rest = await asyncio.gather(*(call_tool("list_sales", {"page": page}) for page in range(2, pages + 1)))
count = sum(sale["state"] == "open" for reply in [first, *rest] for sale in reply["items"])
return f"answer={count};"
