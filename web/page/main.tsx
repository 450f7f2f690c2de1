document.title = "Wardcheck";
