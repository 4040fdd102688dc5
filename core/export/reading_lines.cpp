#include "core/export/reading_lines.h"

namespace pupil {
namespace {

QString borderOf(Resize resize) {
    return resize == Resize::Pad ? "BORDER_CONSTANT" : "BORDER_REFLECT";
}

QString exactly(double number) {
    return QString::number(number, 'g', 12);
}

bool readsPlanes(const Framing& framing) {
    return framing.exposure.range || !framing.exposure.channels.isEmpty() ||
           framing.exposure.stack != StackView();
}

/// Fills in, from %1: the channels or else `byDefault`, their blacks, their whites, and the size in bytes of
/// values that are not scaled.
QString withExposure(const QString& lines, const Exposure& exposure, const QString& byDefault) {
    QStringList channels;
    for (const int channel : exposure.channels) {
        channels << toText(channel);
    }
    QStringList lows;
    QStringList highs;
    for (const auto& [low, high] : Depth{.bits = 16, .full = 65535}.rangesFor(exposure)) {
        lows << exactly(low);
        highs << exactly(high);
    }
    return fill(lines, channels.isEmpty() ? byDefault : channels.join(", "), lows.join(", "),
                highs.join(", "), exposure.scalesBytes ? 0 : 1);
}

/// Fills in the number of channels and of the planes that they are averaged into, if that is fewer.
QString binningLines(const QString& lines, const Exposure& exposure) {
    return exposure.channels.size() > planeLimit ? fill(lines, exposure.channels.size(), planeLimit)
                                                 : QString();
}

/// Replaces `planes` for a file that names its axes.
QString pythonStack(const Exposure& exposure) {
    const StackView& view = exposure.stack;
    return exposure.isLiteral ? QString()
                              : fill(R"(            if tiff.is_ome or tiff.is_imagej:
                stack, axes = tiff.series[%1].asarray(), tiff.series[%1].axes
                for axis in "TZ":
                    if axis not in axes:
                        stack, axes = stack[None], axis + axes
                stack = np.moveaxis(stack, [axes.index(axis) for axis in "TZYX"], [0, 1, -2, -1])[%2]%3
                planes = stack.reshape(-1, *stack.shape[-2:])
)",
                                     view.series, std::max(0, view.t),
                                     view.z < 0 ? QString(".max(0)") : fill("[%1]", view.z));
}

/// Left, top, width and height in a picture of w x h, once they are cut to whole numbers.
QString regionNumbers(const QRectF& region) {
    if (isInPixels(region)) {
        return regionText(region).replace(u',', ", ");
    }
    return fill("int(%1 * w + .5), int(%2 * h + .5), int(%3 * w + .5), int(%4 * h + .5)", exactly(region.x()),
                exactly(region.y()), exactly(region.width()), exactly(region.height()));
}

int draftSide(const Framing& framing) {
    return (3 * std::max(framing.size, framing.rows()) + 1) / 2;
}

/// Leaves `a`, and the file's own `w` and `h`.
QString pythonDecoding(const Framing& framing) {
    if (readsPlanes(framing)) {
        return R"(    import tifffile
    if np.fromfile(path, "S2", 1)[0] in (b"II", b"MM"):
        with tifffile.TiffFile(path) as tiff:
            pages = [p.asarray().reshape(p.shaped)[:, 0] for p in tiff.pages if not p.is_reduced]
            planes = [q[..., c] for p in pages for q in p for c in range(q.shape[-1])]
            rgb = tiff.pages[0].photometric == 2
)" + pythonStack(framing.exposure) +
               withExposure(R"(    else:
        planes, rgb = cv2.split(cv2.imread(path, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR))[::-1], True
    channels, lows, highs = [%1], [%2], [%3]
    h, w = planes[max(channels)].shape
    levels = lambda p, low, high: p if p.itemsize == %4 else np.nan_to_num((p.astype(float) - low) * 255 / (high - low)).clip(0, 255)
    a = np.dstack([levels(planes[c], *ends) if c >= 0 else np.zeros((h, w)) for c, *ends in zip(channels, lows, highs)])
)",
                            framing.exposure, "0, 1 * rgb, 2 * rgb") +
               binningLines("    a = np.dstack([a[..., i * %1 // %2 : (i + 1) * %1 // %2].mean(2) for i in "
                            "range(%2)])\n",
                            framing.exposure) +
               (framing.exposure.range ? "    a = a.astype(np.float32)\n"
                                       : "    a = a.round().astype(np.uint8)\n");
    }
    const QString profile =
        R"(    if picture.mode in ("RGB", "RGBA") and (profile := picture.info.get("icc_profile")):
        import io, PIL.ImageCms as cms
        rgba = cms.profileToProfile(rgba, io.BytesIO(profile), cms.createProfile("sRGB"))
    seen = (a := np.array(rgba))[a[..., 3] > 127, :3]
    if 0 < len(seen) < w * h and (seen.min(1) >= 192).mean() >= 0.99:  # a light drawing
        rgba = Image.alpha_composite(Image.new("RGBA", rgba.size, "black"), rgba)
)";
    return fill(R"(    picture = Image.open(path)
    w, h = picture.size[::-1] if picture.getexif().get(274, 1) > 4 else picture.size
%2    rgba = ImageOps.exif_transpose(picture).convert("RGBA")
%1    a = np.array(Image.alpha_composite(Image.new("RGBA", rgba.size, "white"), rgba).convert("RGB"))
)",
                framing.exposure.isLiteral ? QString() : profile,
                framing.needsAllPixels() ? QString()
                                         : fill("    picture.draft(None, (%1, %1))\n", draftSide(framing)));
}

QString pythonViews(const Framing& framing) {
    const QString region = framing.region.isNull() ? QString()
                                                   : fill(R"(    left, top, w, h = %1  # the region
    a = a[top : top + h, left : left + w]
    h, w = a.shape[:2]
)",
                                                          regionNumbers(framing.region));
    if (framing.tile == 0) {
        return region + "    return fit(a, w, h)\n";
    }
    return region + fill(R"(    def starts(length, tile):
        gaps = -((tile - length) // (tile - tile // 16))
        return [i * (length - tile) // max(gaps, 1) for i in range(gaps + 1)]
    u, v = min(%1, w), min(%2, h)
    return np.concatenate([fit(a[y : y + v, x : x + u], u, v) for y in starts(h, v) for x in starts(w, u)])
)",
                         framing.tile, framing.tileHeight());
}

QString cppDecoding(const Framing& framing) {
    if (readsPlanes(framing)) {
        return withExposure(R"(    std::vector<cv::Mat> pages, planes, colours;
    cv::imreadmulti(path, pages, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
    for (const cv::Mat& page : pages)
        for (int c = page.channels(); c-- > 0;) cv::extractChannel(page, planes.emplace_back(), c);
    const std::vector<int> channels{%1};
    const double lows[] = {%2}, highs[] = {%3};
    for (const int c : channels) {
        const double low = lows[colours.size()], high = highs[colours.size()];
        cv::Mat p = planes.at(c >= 0 ? c : *std::max_element(channels.begin(), channels.end()));
        const double gain = p.elemSize() == %4 ? 1 : 255 / (high - low), shift = p.elemSize() == %4 ? 0 : -low * gain;
        p.convertTo(colours.emplace_back(), CV_32F, c >= 0 ? gain : 0, c >= 0 ? shift : 0);
        cv::patchNaNs(colours.back());
        colours.back() = cv::min(cv::max(colours.back(), 0), 255);
    }
)",
                            framing.exposure,
                            "0, pages.at(0).channels() / 3, pages.at(0).channels() / 3 * 2") +
               binningLines(R"(    for (int i = 0; i < %2; ++i) {
        const int first = i * %1 / %2, end = (i + 1) * %1 / %2;
        colours[i] = colours[first] / (end - first);
        for (int c = first + 1; c < end; ++c) colours[i] += colours[c] / (end - first);
    }
    colours.resize(%2);
)",
                            framing.exposure) +
               "    cv::Mat a;\n    cv::merge(colours, a);\n" +
               (framing.exposure.range ? "" : "    a.convertTo(a, CV_8U);\n") +
               "    int w = a.cols, h = a.rows;\n";
    }
    const QString draft = fill(R"(    int scale = 1; // a large JPEG is decoded smaller
    while (scale < 8 && std::min(w, h) >= 2 * scale * %1) scale *= 2;
    if (scale > 1 && std::ifstream(path).get() == 0xff) a = cv::imread(path, cv::IMREAD_COLOR | 8 * scale);
)",
                               draftSide(framing));
    return "    cv::Mat a = cv::imread(path);\n    int w = a.cols, h = a.rows;\n" +
           (framing.needsAllPixels() ? QString() : draft) + "    cv::cvtColor(a, a, cv::COLOR_BGR2RGB);\n";
}

QString cppViews(const Framing& framing) {
    const QString region = framing.region.isNull()
                               ? QString()
                               : fill(R"(    a = a(cv::Rect(%1) & cv::Rect(0, 0, w, h)).clone(); // the region
    w = a.cols, h = a.rows;
)",
                                      regionNumbers(framing.region));
    if (framing.tile == 0) {
        return region + "    return {fit(a, w, h)};\n";
    }
    return region + fill(R"(    const int u = std::min(%1, w), v = std::min(%2, h);
    const int across = cvCeil(1. * (w - u) / (u - u / 16)), down = cvCeil(1. * (h - v) / (v - v / 16));
    std::vector<cv::Mat> tiles;
    for (int y = 0; y <= down; ++y)
        for (int x = 0; x <= across; ++x)
            tiles.push_back(fit(a({x * (w - u) / std::max(across, 1), y * (h - v) / std::max(down, 1), u, v}).clone(), u, v));
    return tiles;
)",
                         framing.tile, framing.tileHeight());
}

/// `x` and `y` are the shownPart() of a picture that is `r` times as oblong as the input.
QString shownLines(Resize resize, const QString& pattern) {
    return fill(pattern, resize == Resize::Crop ? "min" : "max");
}

} // namespace

QString pythonReading(const Framing& framing) {
    return fill(R"(
def fit(a, w, h, size=np.array([%1, %2])):  # as Pupil does, with the rule "%3"
%8    %4
    to = np.clip(np.round(size / (x, y)).astype(int), 1, a.shape[1::-1])
    while any(large := a.shape[1::-1] >= 4 * to):
        a = cv2.resize(a, a.shape[1::-1] // (1 + large), interpolation=cv2.INTER_AREA)
    sigmas = np.sqrt(((a.shape[1::-1] / to) ** 2 - 1) / 12)
    a = cv2.sepFilter2D(a, -1, *(cv2.getGaussianKernel(2 * int(np.ceil(2.5 * s)) + 1, s) for s in sigmas))
    step = to * (x, y) / size
    place = np.c_[np.diag(step), (to - 1 - step * (size - 1)) / 2]
    a = cv2.warpAffine(cv2.resize(a, to, interpolation=cv2.INTER_AREA), place, size,
                       flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.%5)
    return np.atleast_3d(a).transpose(2, 0, 1)[None].astype(np.float32) / 255

def read(path):
%6%7
for path in sys.argv[1:]:
    pixels = read(path)
)",
                framing.size, framing.rows(), keyOf(resizeChoices, framing.resize),
                framing.resize == Resize::Squish
                    ? "x, y = 1, 1"
                    : shownLines(framing.resize,
                                 "r = w / h / (size[0] / size[1])\n    x, y = %1(1, 1 / r), %1(1, r)"),
                borderOf(framing.resize), pythonDecoding(framing), pythonViews(framing),
                QString(framing.exposure.planes() > 3 ? R"(    if a.ndim == 3:
        return np.concatenate([fit(a[..., c], w, h) for c in range(a.shape[2])], 1)
)"
                                                      : ""));
}

QString pythonPackagesFor(const Framing& framing) {
    return readsPlanes(framing) ? " tifffile imagecodecs" : "";
}

QString cppReading(const Framing& framing) {
    return fill(
        R"(cv::Mat fit(cv::Mat a, double wide, double high, cv::Size size = {%1, %2}) { // as Pupil does, with the rule "%3"
%8    const double %4;
    const int w = std::clamp(cvRound(size.width / x), 1, a.cols), h = std::clamp(cvRound(size.height / y), 1, a.rows);
    while (a.cols >= 4 * w || a.rows >= 4 * h)
        cv::resize(a, a, {a.cols >> (a.cols >= 4 * w), a.rows >> (a.rows >= 4 * h)}, 0, 0, cv::INTER_AREA);
    const auto blur = [](double ratio) {
        const double sigma = std::sqrt((ratio * ratio - 1) / 12);
        return cv::getGaussianKernel(2 * cvCeil(2.5 * sigma) + 1, sigma);
    };
    cv::sepFilter2D(a, a, -1, blur(1. * a.cols / w), blur(1. * a.rows / h));
    cv::resize(a, a, {w, h}, 0, 0, cv::INTER_AREA);
    const double u = w * x / size.width, v = h * y / size.height;
    const cv::Matx23d place(u, 0, (w - 1 - u * (size.width - 1)) / 2, 0, v, (h - 1 - v * (size.height - 1)) / 2);
    cv::warpAffine(a.clone(), a, place, size, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::%5);
    return a;
}

std::vector<cv::Mat> load(const char* path) {
%6%7}
)",
        framing.size, framing.rows(), keyOf(resizeChoices, framing.resize),
        framing.resize == Resize::Squish
            ? "x = 1, y = 1"
            : shownLines(framing.resize,
                         "r = wide / high / size.aspectRatio(), x = std::%1(1., 1 / r), y = std::%1(1., r)"),
        borderOf(framing.resize), cppDecoding(framing), cppViews(framing),
        QString(framing.exposure.planes() > 3 ? R"(    if (a.channels() > 1) {
        std::vector<cv::Mat> planes;
        cv::split(a, planes);
        for (cv::Mat& plane : planes) plane = fit(plane, wide, high);
        cv::merge(planes, a);
        return a;
    }
)"
                                              : ""));
}

} // namespace pupil
