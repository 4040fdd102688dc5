#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/imaging/decode.h"
#include "core/imaging/pipeline.h"

#include <QFileInfo>

namespace pupil::cli {

Action previewCommand(CLI::App& app) {
    struct Flags {
        QString image;
        QString out;
        quint32 seed = 0;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "IMAGE", flags->image, "A picture")->required();
    addText(app, "--out", flags->out, "The PNG to write; without --size, the whole picture as it is decoded")
        ->required();
    app.add_option("--seed", flags->seed, "Decides the random changes");

    return [flags, settings = addConfigFlags(app, Settings::Pictures)](Console& /*console*/) -> Report {
        const TrainingConfig config = settings->config();
        if (QFileInfo::exists(flags->out) && QFileInfo(flags->out) == QFileInfo(flags->image)) {
            throw Error(tr("The preview would replace the picture itself."), tr("Give --out another name."))
                .about(flags->out);
        }
        cv::Mat pixels;
        if (config.size) {
            const Pipeline pipeline({.size = *config.size, .resize = config.resize}, config.augmentation);
            pixels = pipeline.render(pipeline.presize(flags->image), sampleRandom(flags->seed, 0, 0));
        } else {
            pixels = decodePicture(flags->image).pixels;
        }
        savePicture(pixels, flags->out);
        return {.json = {{"path", flags->out}, {"width", pixels.cols}, {"height", pixels.rows}},
                .lines = {fill(tr("Saved %1 (%2 x %3)."), flags->out, pixels.cols, pixels.rows)}};
    };
}

} // namespace pupil::cli
