import asyncio
customers = await asyncio.gather(*(call_tool("get_customer", {"id": id}) for id in range(1, 31)))
total = sum(customer["balance"] for customer in customers)
return f"answer={total};"
