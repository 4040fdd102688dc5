#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/dataset/pixels.h"
#include "core/export/output_kind.h"
#include "core/imaging/decode.h"
#include "core/imaging/pipeline.h"
#include "core/imaging/stack_part.h"

namespace pupil::cli {

Action previewCommand(CLI::App& app) {
    struct Flags {
        QString image;
        QString out;
        quint32 seed = 0;
        DataFlags pixels;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "IMAGE", flags->image, "A picture")->required();
    addText(app, "--out", flags->out, "The PNG to write; without --size, the whole picture as it is decoded")
        ->required();
    addPixelFlags(app, flags->pixels);
    app.add_option("--seed", flags->seed, "Decides the random changes");

    return [flags, settings = addConfigFlags(app, Settings::Pictures)](Console& /*console*/) -> Report {
        const TrainingConfig config = settings->config();
        Dataset alone;
        alone.exposure = flags->pixels.over({}).exposure;
        alone.items = {{.depth = surveyPicture(flags->image, 1, alone.exposure.stack).depth}};
        alone.exposure = exposureFor(alone);
        if (const auto lack = lackOfChannels(alone)) {
            throw lack->about(flags->image);
        }
        Console::warn(pixelWarnings(alone));
        if (withoutPart(flags->image) == flags->image) {
            sayStackView(alone);
        }
        cv::Mat pixels;
        if (config.size) {
            const Pipeline pipeline({.size = *config.size,
                                     .resize = config.resize,
                                     .height = config.height.value_or(0),
                                     .region = config.region,
                                     .exposure = alone.exposure},
                                    config.augmentation);
            pixels = pipeline.render(pipeline.presize(flags->image), sampleRandom(flags->seed, 0, 0));
        } else {
            const Picture picture = decodePicture(flags->image, 0, alone.exposure);
            pixels = picture.cut(regionIn(config.region, picture.fullSize));
        }
        savePicture(pixels, flags->out);
        markImage(flags->out, OutputKind::Preview);
        return {.json = {{"path", flags->out}, {"width", pixels.cols}, {"height", pixels.rows}},
                .lines = {fill(tr("Saved %1 (%2 x %3)."), flags->out, pixels.cols, pixels.rows)}};
    };
}

} // namespace pupil::cli
