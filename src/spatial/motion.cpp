#include "spatial/motion.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/SVD>
#include <algorithm>

namespace claret {
namespace {

Eigen::Vector3d vector_of(const Point& point) {
    return {point.x, point.y, point.z};
}

Point point_of(const Eigen::Vector3d& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

Eigen::Matrix3d matrix_of(const Axes& axes) {
    Eigen::Matrix3d matrix;
    for (int axis = 0; axis < 3; ++axis) matrix.col(axis) = vector_of(axes[axis]);
    return matrix;
}

/// The turn or flip that the invariance allows and that best fits this cross-covariance (Procrustes).
Eigen::Matrix3d allowed_turn(const Eigen::Matrix3d& covariance, const Space& space) {
    const auto [rotation, scale, mirror] = space.invariance;
    Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();
    if (!rotation) {
        for (int axis = 0; mirror && axis < 3; ++axis) turn(axis, axis) = covariance(axis, axis) < 0 ? -1 : 1;
    } else if (space.dimensions == 2) {
        const double flip = mirror && covariance.topLeftCorner<2, 2>().determinant() < 0 ? -1 : 1;
        const double cosine = covariance(0, 0) + flip * covariance(1, 1);
        const double sine = covariance(1, 0) - flip * covariance(0, 1);
        const double norm = std::sqrt(cosine * cosine + sine * sine);
        if (norm > 0)
            turn.topLeftCorner<2, 2>() << cosine / norm, -flip * sine / norm, sine / norm,
                flip * cosine / norm;
    } else {
        const Eigen::JacobiSVD<Eigen::Matrix3d> svd(covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
        Eigen::Matrix3d left = svd.matrixU();
        if (!mirror && left.determinant() * svd.matrixV().determinant() < 0) left.col(2) *= -1;
        turn = left * svd.matrixV().transpose();
    }
    return turn;
}

}  // namespace

std::pair<Point, double> principal_axis(const Axes& symmetric) {
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(matrix_of(symmetric));
    return {point_of(solver.eigenvectors().col(2)), solver.eigenvalues()[2]};
}

void Motion::turn(const Point& axis, double cosine, double sine) {
    for (Point& each : axes)
        each = each * cosine + cross(axis, each) * sine + axis * (dot(axis, each) * (1 - cosine));
}

void Motion::turn_onto(const Point& from, const Point& onto) {
    const Point normal = cross(from, onto);
    const double sine = length(normal);
    if (sine > 1e-9) return turn(normal * (1 / sine), dot(from, onto), sine);
    if (dot(from, onto) > 0) return;
    // A half turn. For vectors in the plane its axis is z, so that nothing is mirrored.
    const Point towards = std::abs(from.z) < 0.9 ? Point{0, 0, 1} : Point{1, 0, 0};
    const Point axis = towards - from * dot(towards, from);
    turn(axis * (1 / length(axis)), -1, 0);
}

/// The means of the pairs, and their sums of products about those.
struct MotionFit::Moments {
    explicit Moments(const MotionFit& fit)
        : from(vector_of(fit.from_) / fit.weight_),
          to(vector_of(fit.to_) / fit.weight_),
          spread(matrix_of(fit.from_from_) - fit.weight_ * from * from.transpose()),
          covariance(matrix_of(fit.to_from_) - fit.weight_ * to * from.transpose()) {}

    /// The motion that takes one mean to the other.
    Motion motion(const Eigen::Matrix3d& axes, double scale, double distortion) const {
        return {{point_of(axes.col(0)), point_of(axes.col(1)), point_of(axes.col(2))},
                scale,
                point_of(to - scale * (axes * from)),
                distortion};
    }

    Eigen::Vector3d from, to;
    Eigen::Matrix3d spread, covariance;
};

Motion MotionFit::affine(const Space& space, double usual_scale, double stiffness) const {
    if (weight_ <= 0) return {};
    const Moments moments(*this);
    // The ratio of spreads, unlike least squares, does not shrink when pairs are wrong.
    const double to_spread = std::max(to_squared_ - weight_ * moments.to.squaredNorm(), 0.0);
    const double scale =
        std::sqrt((to_spread + stiffness * usual_scale * usual_scale) / (moments.spread.trace() + stiffness));
    const Eigen::Matrix3d allowed = allowed_turn(moments.covariance, space);
    const Eigen::Matrix3d axes = (moments.covariance / scale + stiffness * allowed) *
                                 (moments.spread + stiffness * Eigen::Matrix3d::Identity()).inverse();
    return moments.motion(axes, scale, (axes - allowed).squaredNorm());
}

Motion MotionFit::undistorted(const Space& space, const Motion& start, double largest_scale) const {
    if (weight_ <= 0) return start;
    constexpr double nudge = 1e-9;
    const Moments moments(*this);
    const double spread = moments.spread.trace();
    // Without a spread beyond rounding, only the shift can be told.
    if (!(spread > nudge * matrix_of(from_from_).trace()))
        return moments.motion(matrix_of(start.axes), start.scale, 0);
    const Eigen::Matrix3d covariance = moments.covariance / spread;
    const Eigen::Matrix3d axes =
        allowed_turn(covariance / start.scale + nudge * matrix_of(start.axes), space);
    const double scale = axes.cwiseProduct(covariance).sum();
    return moments.motion(axes, scale > 0 ? std::clamp(scale, 1 / largest_scale, largest_scale) : start.scale,
                          0);
}

}  // namespace claret
