from support.lessons import capstone_lesson_tests

test_the_lesson = capstone_lesson_tests("local_analyst")
