SELECT EXISTS (FROM {{ entities }}) AND NOT EXISTS (FROM {{ scores }})
