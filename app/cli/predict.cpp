#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/model_flags.h"

namespace pupil::cli {

Action predictCommand(CLI::App& app) {
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto request = std::make_shared<PredictRequest>();
    addTexts(app, "PATH", request->paths, "Images or folders of them, or tables")
        ->required()
        ->check(CLI::ExistingPath);
    addText(app, "--csv", request->csv, "Also write the answers to a table");
    addText(app, "--folders", request->folders, "Also copy the images into a folder for each answer");
    addNotationFlags(app, request->notation);
    return [model, request](Console& console) {
        return model->open(console.job())->predict(*request, console.job());
    };
}

} // namespace pupil::cli
