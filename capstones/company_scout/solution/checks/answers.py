"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "is_quoted": [
        ("quote.lower() in page.lower() and ", "", "made this quote up"),
        ("str(value) in numbers", 'str(value) in quote.replace(",", "")', "Compare whole numbers"),
        ('quote.replace(",", "")', "quote", "1,200 is one number"),
        ("quote.lower() in page.lower()", "quote in page", "Capitals"),
    ],
    "revenue_leaps": [
        ("year - 1 in history and ", "", "Test for it"),
        ("revenue > 2", "revenue >= 2", "Exactly twice"),
        ("in {year}.", "in {year - 1}.", "should name 2025"),
    ],
    "filing_facts": [
        ('filing["employees"] is not None', "True", "None gives no fact"),
        ("1000 * ", "", "in thousands"),
        ('filing["employees"] is not None', 'filing["employees"]', "0 is a figure"),
        ('"year": filing["financial_year"], ', "", "financial year"),
    ],
}
