"""The code that runs beside an agent: it loads the agent and answers the referee."""
