// An agent for THIS_ARENA. Try it with `arena run THIS_ARENA THIS_FILE`.
// `arena list THIS_ARENA --json` describes its observations. stderr goes to the log.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These functions read Arena's JSON, which has no spaces. A value is a pointer to its start.

// Gives the end of a value.
const char *end_of(const char *at) {
    for (int depth = 0, quoted = 0; *at; at++) {
        if (*at == '\\') at++;
        else if (*at == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (depth == 0 && strchr(",:]}", *at)) break;
        else if (strchr("[{", *at)) depth++;
        else if (strchr("]}", *at)) depth--;
    }
    return at;
}

// Tells whether a value is this string.
int is(const char *value, const char *text) {
    size_t size = strlen(text);
    return *value == '"' && strncmp(value + 1, text, size) == 0 && value[size + 1] == '"';
}

// Gives an object's value under a key, or null.
const char *field(const char *object, const char *key) {
    for (const char *at = object; *at == '{' || *at == ','; at = end_of(end_of(at + 1) + 1))
        if (is(at + 1, key)) return end_of(at + 1) + 1;
    return "null";
}

// Gives a number. True is 1, false is 0 and null is NAN.
double number(const char *value) {
    return *value == 't' ? 1 : *value == 'n' ? NAN : atof(value);
}

// Gives the numbers of a list, however it is nested, and sets their count. Free them after use.
double *numbers(const char *list, int *count) {
    const char *end = end_of(list);
    double *found = malloc((end - list) * sizeof(double));
    *count = 0;
    for (const char *at = list; *list == '[' && at < end; at++)
        if (strchr("[,", *at) && !strchr("[]", at[1])) found[(*count)++] = number(at + 1);
    return found;
}

char *seat; // This is the "start" message, with the rules, this seat's index and the limits.

// <act>
// Prints nested lists of this shape with a random legal choice in each place.
void choose(const double *shape, int axes, const double **mask) {
    if (axes > 0) {
        printf("[");
        for (int i = 0; i < shape[0]; i++) {
            if (i > 0) printf(",");
            choose(shape + 1, axes - 1, mask);
        }
        printf("]");
        return;
    }
    const char *choices = field(seat, "choices");
    int count = number(field(choices, "count")), choice = rand() % count;
    while (*mask && !(*mask)[choice]) choice = rand() % count;
    if (*mask) *mask += count;
    printf("%d", (int)number(field(choices, "first")) + choice);
}

// Prints a random legal action. What the seat sees is in field(message, "observation").
void act(const char *message) {
    int axes, size;
    double *shape = numbers(field(field(seat, "choices"), "shape"), &axes);
    double *mask = numbers(field(message, "mask"), &size);
    const double *rest = size > 0 ? mask : NULL;
    choose(shape, axes, &rest);
    free(shape);
    free(mask);
}
// </act>

int main(void) {
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        if (is(field(line, "type"), "start")) {
            seat = strdup(line);
            srand(atoll(field(seat, "seed")));
            printf("{\"type\": \"ready\"}\n");
        } else if (is(field(line, "type"), "observe")) {
            printf("{\"type\": \"act\", \"action\": ");
            act(line);
            printf("}\n");
        }
        fflush(stdout);
    }
    return 0;
}
