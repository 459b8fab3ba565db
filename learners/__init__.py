"""The thinking: functions from tables to candidates with evidence."""
