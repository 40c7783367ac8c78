{% macro text(value) %}{{ xml_text(value) | safe }}{% endmacro -%}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ campaign.language }}">
  <id>urn:sha256:{{ first_hash }}:feed</id>
  <title>{{ text(campaign.name) }}</title>
  <updated>{{ passages[0].at }}</updated>
  <link rel="self" href="{{ absolute(link('feed.atom')) }}"/>
  <link rel="alternate" type="text/html" href="{{ absolute(link('chronicle')) }}"/>
  {% for passage in passages %}
  <entry>
    <id>urn:sha256:{{ passage.hash }}</id>
    <title>{% if passage.voided %}[{{ voided }}] {% endif %}{{ text(passage.text | truncate(140)) }}</title>
    <updated>{{ (passage.fate or passage).at }}</updated>
    <author><name>{{ text(passage.actor | actor) }}</name></author>
    <link rel="alternate" type="text/html" href="{{ absolute(visit.entry_link(passage.n)) }}"/>
    <content type="text">{{ text(passage.events | map(attribute="summary") | join("\n")) }}{% if passage.is_cut %}{{ "\n… " ~ _("Read the rest") }}{% endif %}</content>
  </entry>
  {% endfor %}
</feed>
