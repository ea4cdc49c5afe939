// Needs all that an object can hold: inline functions in groups, virtual calls, a jump table,
// thread-local and common data, constructors, and exceptions that pass through cleanups.
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Shape {
    virtual ~Shape() { std::puts("gone"); }
    virtual int area(int scale) const = 0;
};

template <int Side> struct Square : Shape {
    int area(int scale) const override {
        if (scale > 4) throw Side * scale;
        return Side * Side * scale;
    }
};

static thread_local int calls = 40;
static char word[16];
static struct Start { Start() { std::strcpy(word, "area"); } } start;

__attribute__((noinline)) const char *name(int which) {
    switch (which) {
    case 0: calls += 2; return "none";
    case 1: std::puts("just"); [[fallthrough]];
    case 2: calls *= 2; return "few";
    case 3: std::putchar('3'); return word;
    case 4: calls--; return std::getenv("NO SUCH VARIABLE") ? "set" : "unset";
    default: return "many";
    }
}

__attribute__((noinline)) int measure(const Shape &shape, int scale) {
    Square<2> cleaned;
    return shape.area(scale) + cleaned.area(1);
}

int main() {
    Square<3> square;
    for (int scale = 0; scale < 6; scale++) {
        try {
            const char *text = name(scale);
            std::printf("%s %d %.1f\n", text, measure(square, scale), scale * 1.5);
        } catch (int thrown) {
            std::printf("caught %d after %d\n", thrown, calls);
        }
    }
    return 7;
}
