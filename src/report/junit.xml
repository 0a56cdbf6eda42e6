<?xml version="1.0" encoding="UTF-8"?>
{%- set failures = cases | selectattr("status", "eq", "failed") | list | length %}
{%- set errors = cases | selectattr("status", "in", ["error", "unverifiable"]) | list | length %}
<testsuites tests="{{ cases | length }}" failures="{{ failures }}" errors="{{ errors }}">
  <testsuite name="goldrast" tests="{{ cases | length }}" failures="{{ failures }}" errors="{{ errors }}">
  {%- for case in cases %}
    {%- set tag = "system-out" if case.status == "passed" else "failure" if case.status == "failed" else "error" %}
    <testcase name="{{ case.name }}" classname="goldrast">
      <{{ tag }}{% if case.status != "passed" %} type="{{ case.status }}" message="{{ case.summary }}"{% endif %}>{{ case.summary }}
      {%- for cause in case.causes %}
{{ cause.name }}: explains {{ cause.percent }}% of the difference. {{ cause.fix }}
      {%- endfor %}
      {%- for note in case.notes %}
{{ note }}
      {%- endfor %}</{{ tag }}>
    </testcase>
  {%- endfor %}
  </testsuite>
</testsuites>
