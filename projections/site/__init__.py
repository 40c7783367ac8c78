"""The public site: pages drawn from `public.db` alone, served by Datasette or written as files."""
