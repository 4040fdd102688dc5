#include "app/cli/flags.h"

namespace pupil::cli {

CLI::Option* addText(CLI::App& app, const std::string& name, const std::function<void(const QString&)>& take,
                     const std::string& help) {
    return app.add_option_function<std::string>(
        name, [take](const std::string& text) { take(QString::fromStdString(text)); }, help);
}

CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& help) {
    return addText(app, name, [&target](const QString& text) { target = text; }, help);
}

CLI::Option* addTexts(CLI::App& app, const std::string& name, QStringList& target, const std::string& help) {
    return app.add_option_function<std::vector<std::string>>(
        name, [&target](const std::vector<std::string>& texts) { target = toTexts(texts); }, help);
}

QStringList toTexts(const std::vector<std::string>& arguments) {
    QStringList texts;
    std::ranges::transform(arguments, std::back_inserter(texts), QString::fromStdString);
    return texts;
}

} // namespace pupil::cli
