/* The sheet as a Jolt soft body (XPBD). Each spring is an edge of compliance 1 / stiffness, in the
 * order that Jolt's parallel solver wants. Nothing collides or sleeps. Jolt keeps its default
 * damping, with which it needs fewer substeps. */
#include "drivers/peer.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

namespace {

JPH::Float3 to_jolt(const double vector[3]) {
    return {float(vector[0]), float(vector[1]), float(vector[2])};
}

/* The result is reference-counted: the body that uses it frees it. */
JPH::SoftBodySharedSettings *convert(const bench_network &sheet) {
    auto *shared = new JPH::SoftBodySharedSettings;
    for (int32_t p = 0; p < sheet.particle_count; p++) {
        const weft_particle &particle = sheet.particles[p];
        shared->mVertices.emplace_back(to_jolt(particle.position), to_jolt(particle.velocity),
                                       particle.fixed ? 0.0f : float(1 / particle.mass));
    }
    for (int32_t s = 0; s < sheet.spring_count; s++) {
        const weft_spring &spring = sheet.springs[s];
        shared->mEdgeConstraints.emplace_back(spring.between[0], spring.between[1],
                                              float(1 / spring.stiffness));
    }
    shared->CalculateEdgeLengths();
    shared->Optimize();
    return shared;
}

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): members are in order of need
class JoltCloth {
  public:
    /* The calling thread runs jobs too, so the pool has one thread fewer. */
    JoltCloth(const bench_network &sheet, const double gravity[3], const bench_trial &trial)
        : jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, trial.threads - 1) {
        system.Init(1, 0, 16, 16, layers, broad_filter, no_pairs);
        system.SetGravity(JPH::Vec3(to_jolt(gravity)));
        JPH::SoftBodyCreationSettings settings(convert(sheet), JPH::RVec3::sZero(),
                                               JPH::Quat::sIdentity(), 0);
        settings.mNumIterations = trial.substeps; /* each is a substep with one sweep */
        settings.mUpdatePosition = false;
        settings.mAllowSleeping = false;
        body = system.GetBodyInterface().CreateSoftBody(settings);
        system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
    }

    void advance(float seconds) {
        system.Update(seconds, 1, &scratch, &jobs);
    }

    void read_positions(double (*positions)[3]) const {
        const auto *motion =
            static_cast<JPH::SoftBodyMotionProperties *>(body->GetMotionProperties());
        for (JPH::uint p = 0; p < motion->GetVertices().size(); p++)
            for (int axis = 0; axis < 3; axis++)
                positions[p][axis] = motion->GetVertex(p).mPosition[axis];
    }

  private:
    JPH::JobSystemThreadPool jobs;
    JPH::TempAllocatorImpl scratch{16 << 20};
    JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
    JPH::ObjectVsBroadPhaseLayerFilter broad_filter;
    JPH::ObjectLayerPairFilterTable no_pairs{1};
    JPH::PhysicsSystem system;
    JPH::Body *body;
};

} // namespace

int main(int argc, char *argv[]) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    const int status = run_peer_driver<JoltCloth>(argc, argv);
    JPH::UnregisterTypes();
    delete JPH::Factory::sInstance;
    return status;
}
