#include <pupil/engine.h>

#include <iostream>

int main(int argc, char** argv) try {
    if (argc < 4) {
        std::cerr << "Usage: example FOLDER RUN PICTURES [SETTINGS]\n";
        return 2;
    }
    const pupil::Engine engine;
    const auto trained = engine.train(argv[1], argv[2], argc > 4 ? argv[4] : R"({"preset": "quick"})");
    std::cout << trained.measure << ' ' << trained.score << '\n';
    for (const auto& answer : engine.predict(trained.model, {argv[3]})) {
        std::cout << answer.picture << ' ' << (answer.labels.empty() ? answer.problem : answer.labels[0])
                  << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
